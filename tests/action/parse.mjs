// Reads an action.yml with GitHub's own parser, which runs only when bundled.
import console from 'node:console';
import {readFileSync} from 'node:fs';
import process from 'node:process';

import {NoOperationTraceWriter} from '@actions/workflow-parser';
import {parseAction} from '@actions/workflow-parser/actions/action-parser';

const name = process.argv[2];
const {context} = parseAction(
    {name, content: readFileSync(name, 'utf8')}, new NoOperationTraceWriter());
for (const {message} of context.errors.getErrors()) {
  console.error(message);
  process.exitCode = 1;
}

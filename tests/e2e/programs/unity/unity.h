#pragma once

// A stand-in for the few parts of Unity that the tests use, since neither Debian nor conda-forge
// packages it. GRINDGATE_UNITY_SOURCE names the src folder of a real one to use in its place.

// NOLINTBEGIN(readability-identifier-naming): these are Unity's names
void setUp(void);
void tearDown(void);
void UnityDefaultTestRun(void (*function)(void), const char* name, int line);
void UnityEndWith(const char* verdict);
int UnityEnd(void);
// NOLINTEND(readability-identifier-naming)

#define UNITY_BEGIN()
#define UNITY_END() UnityEnd()
#define RUN_TEST(function) UnityDefaultTestRun(function, #function, __LINE__)
#define TEST_FAIL() UnityEndWith("FAIL")
#define TEST_IGNORE() UnityEndWith("IGNORE")

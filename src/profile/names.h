#pragma once

#include <string>
#include <string_view>

namespace grindgate {

// The name that stays the same from build to build: no return type, parameters, template arguments,
// or marks of clones and recursion. A lambda takes the name of the function around it, or is
// "SCOPE::(lambda)" if there is none.
std::string plain_name(std::string_view function);

bool is_lambda(std::string_view function);

// Whose code a function is.
enum class Origin { project, library, framework, probe };
// `function` is a plain name. `file` may be unknown.
Origin origin_of(std::string_view object, std::string_view function, std::string_view file);
// Whether it is the framework's function that calls a test. A test that ends in a call leaves no
// frame of its own, so what this function seems to allocate is the test's.
bool calls_tests(std::string_view function);
// Whether the function belongs to a library that a framework can be built on, such as Abseil. What
// it allocates is the framework's if the framework called it.
bool is_framework_dependency(std::string_view function);
// Whether it is the framework's function that creates a test's object.
bool creates_fixture(std::string_view function);
// The origin of a program or library. It is `project` for any that may hold the project's code.
Origin origin_of_object(std::string_view object);

// "/lib/libz.so.1.2" gives "libz.so".
std::string object_name(std::string_view path);

}  // namespace grindgate

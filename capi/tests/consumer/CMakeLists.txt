# The tests of the installed library, run by ../installed/main.rs.
cmake_minimum_required(VERSION 3.21)
project(ashfx_tests LANGUAGES C CXX)
enable_testing()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# Or the compiler would forgive the header as a system one.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -pedantic-errors -Werror)

find_package(ashfx 0.1 QUIET)
if(ashfx_FOUND)
    message(FATAL_ERROR "A project that asks for 0.1 must not get this library")
endif()
find_package(ashfx REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(from_pkg_config REQUIRED IMPORTED_TARGET ashfx)
pkg_get_variable(glsl_from_pkg_config ashfx glsldir)
find_program(GLSLC glslc REQUIRED)
set(reference "${PROJECT_SOURCE_DIR}/../../../tests/data/reference")

add_executable(abi abi.c)
target_link_libraries(abi PRIVATE PkgConfig::from_pkg_config)
add_test(NAME abi_from_c99_and_pkg_config COMMAND abi)
add_test(NAME glsl_from_pkg_config COMMAND cmake -E cat "${glsl_from_pkg_config}/ashfx.glsl")

add_subdirectory(../../example example)
add_test(NAME example COMMAND ashfx-example "${reference}" stack.png --validate)
add_test(NAME example_with_a_clip
    COMMAND ashfx-example "${reference}" clip.png blast.ashfx --validate)

file(GLOB glsl_includes "${ashfx_GLSL_DIR}/*.glsl")
foreach(shader glow.frag shift.frag paint.frag strip.vert row.vert along_normal.vert squeezed.vert)
    add_custom_command(OUTPUT ${shader}.spv
        COMMAND "${GLSLC}" --target-env=vulkan1.1 -I "${ashfx_GLSL_DIR}" -o ${shader}.spv
            "${PROJECT_SOURCE_DIR}/shaders/${shader}"
        DEPENDS shaders/${shader} ${glsl_includes} VERBATIM)
    list(APPEND spirv ${shader}.spv)
endforeach()

add_executable(suite
    harness.cpp clips.cpp depth.cpp effects.cpp frames.cpp inside.cpp instances.cpp misuse.cpp
    own_effects.cpp parts.cpp plans.cpp reactive_mask.cpp resources.cpp warm_up.cpp ${spirv})
# One unit, because most of the compile time goes on the headers.
set_target_properties(suite PROPERTIES UNITY_BUILD ON)
target_compile_definitions(suite PRIVATE REFERENCE="${reference}/")
target_link_libraries(suite PRIVATE example_host ashfx::static Threads::Threads)
# In a static link this counts the library's allocations, and not the driver's.
target_link_options(suite PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign)
add_test(NAME suite COMMAND suite)
set_tests_properties(example PROPERTIES FIXTURES_SETUP stack_png)
set_tests_properties(suite PROPERTIES FIXTURES_REQUIRED stack_png)

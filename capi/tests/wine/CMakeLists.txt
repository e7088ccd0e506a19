# Windows hosts of the installed library, run by scripts/check-desktops. The example must draw the
# pixels of STACK_PNG, which the command drew on Linux.
cmake_minimum_required(VERSION 3.21)
project(ashfx_wine LANGUAGES C CXX)
enable_testing()

set(CMAKE_CXX_STANDARD 17)
find_package(ashfx REQUIRED)
set(example "${PROJECT_SOURCE_DIR}/../../example")
set(reference "${PROJECT_SOURCE_DIR}/../../../tests/data/reference")

# Linux's copies of the portable headers, apart from those of its C library.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
foreach(folder vulkan vk_video stb)
    file(CREATE_LINK "/usr/include/${folder}" "${PROJECT_BINARY_DIR}/include/${folder}" SYMBOLIC)
endforeach()
include_directories("${PROJECT_BINARY_DIR}/include" "${example}")

# MinGW links straight to a DLL.
find_file(WINE_VULKAN vulkan-1.dll REQUIRED
    PATHS /usr/lib/x86_64-linux-gnu/wine/x86_64-windows /usr/lib64/wine/x86_64-windows)

add_library(bcryptprimitives SHARED bcryptprimitives.c)
set_target_properties(bcryptprimitives PROPERTIES PREFIX "")

add_library(picture STATIC picture.cpp)
add_library(example OBJECT "${example}/host.cpp" "${example}/main.cpp")
target_include_directories(example PRIVATE
    $<TARGET_PROPERTY:ashfx::shared,INTERFACE_INCLUDE_DIRECTORIES>)
add_executable(same_pixels same_pixels.cpp)
target_link_libraries(same_pixels PRIVATE picture)

foreach(kind shared static)
    add_executable(abi_${kind} ../consumer/abi.c)
    target_link_libraries(abi_${kind} PRIVATE ashfx::${kind})
    add_test(NAME abi_${kind} COMMAND abi_${kind})

    add_executable(example_${kind} $<TARGET_OBJECTS:example>)
    target_link_libraries(example_${kind} PRIVATE picture ashfx::${kind})
    target_link_options(example_${kind} PRIVATE "${WINE_VULKAN}")
    add_test(NAME example_${kind} COMMAND example_${kind} "${reference}" ${kind}.png)
    add_test(NAME pixels_${kind} COMMAND same_pixels ${kind}.png "${STACK_PNG}")
    set_tests_properties(example_${kind} PROPERTIES FIXTURES_SETUP ${kind}_png)
    set_tests_properties(pixels_${kind} PROPERTIES FIXTURES_REQUIRED ${kind}_png)
endforeach()

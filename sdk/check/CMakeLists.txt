# Hosts of an unpacked SDK, which scripts/check-sdk builds and runs. The example must draw the pixels of
# STACK_PNG, which Linux's command drew.
cmake_minimum_required(VERSION 3.21)
project(ashfx_sdk_check LANGUAGES C CXX)
enable_testing()

find_package(ashfx REQUIRED)
find_package(Vulkan REQUIRED)
set(data "${ashfx_CLIP_DIR}/..")
add_subdirectory("${data}/example" example)

add_executable(static-example "${data}/example/main.cpp")
target_link_libraries(static-example PRIVATE example_host ashfx::static)
add_executable(same_pixels same_pixels.cpp)
target_link_libraries(same_pixels PRIVATE example_host)
if(WIN32)
    add_library(bcryptprimitives SHARED bcryptprimitives.c)
    set_target_properties(bcryptprimitives PROPERTIES PREFIX "")
endif()

foreach(kind shared static)
    add_executable(abi_${kind} ../../capi/tests/consumer/abi.c)
    target_include_directories(abi_${kind} PRIVATE ${Vulkan_INCLUDE_DIRS})
    target_link_libraries(abi_${kind} PRIVATE ashfx::${kind})
    add_test(NAME abi_${kind} COMMAND abi_${kind})
endforeach()

foreach(example ashfx-example static-example)
    add_test(NAME ${example} COMMAND ${example} "${data}/example/pictures" ${example}.png)
    add_test(NAME ${example}-pixels COMMAND same_pixels ${example}.png "${STACK_PNG}")
    set_tests_properties(${example} PROPERTIES FIXTURES_SETUP ${example})
    set_tests_properties(${example}-pixels PROPERTIES FIXTURES_REQUIRED ${example})
endforeach()

add_test(NAME clip COMMAND ashfx-example "${data}/example/pictures" clip.png "${data}/packed/explosion.ashfx")
add_test(NAME clip-shows COMMAND same_pixels clip.png "${STACK_PNG}")
set_tests_properties(clip PROPERTIES FIXTURES_SETUP clip)
set_tests_properties(clip-shows PROPERTIES FIXTURES_REQUIRED clip WILL_FAIL ON)

# A C++ host, built against the SDK or the installed library. See docs/sdk.md.
cmake_minimum_required(VERSION 3.21)
project(ashfx_example LANGUAGES CXX)

find_package(ashfx 0.2 REQUIRED)
find_package(Vulkan REQUIRED)

# The part that stands in for your engine.
add_library(example_host STATIC host.cpp)
target_compile_features(example_host PUBLIC cxx_std_17)
target_include_directories(example_host PUBLIC .)
target_link_libraries(example_host PUBLIC Vulkan::Vulkan)
# The SDK brings stb, so that its users need install nothing for PNG files.
if(EXISTS "${PROJECT_SOURCE_DIR}/stb")
    target_sources(example_host PRIVATE picture_stb.cpp)
else()
    find_package(PNG REQUIRED)
    target_sources(example_host PRIVATE picture_libpng.cpp)
    target_link_libraries(example_host PRIVATE PNG::PNG)
endif()

add_executable(ashfx-example main.cpp)
target_link_libraries(ashfx-example PRIVATE example_host ashfx::shared)
if(WIN32)
    # Windows looks for a DLL beside the program.
    add_custom_command(TARGET ashfx-example POST_BUILD
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different $<TARGET_FILE:ashfx::shared> $<TARGET_FILE_DIR:ashfx-example>
        VERBATIM)
endif()

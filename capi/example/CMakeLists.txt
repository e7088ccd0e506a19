# A C++ host, built against the installed library. See docs/c-api.md.
cmake_minimum_required(VERSION 3.21)
project(ashfx_example LANGUAGES CXX)

find_package(ashfx 0.2 REQUIRED)
find_package(PNG REQUIRED)
find_package(Vulkan REQUIRED)

# The part that stands in for your engine.
add_library(example_host STATIC host.cpp picture.cpp)
target_compile_features(example_host PUBLIC cxx_std_17)
target_include_directories(example_host PUBLIC .)
target_link_libraries(example_host PUBLIC Vulkan::Vulkan PRIVATE PNG::PNG)

add_executable(ashfx-example main.cpp)
target_link_libraries(ashfx-example PRIVATE example_host ashfx::shared)

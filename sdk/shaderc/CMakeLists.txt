# The GLSL compiler of the SDK's command, from the sources in the crate shaderc-sys.
#
# That crate's own build also makes SPIRV-Tools, which is three quarters of the work. ashfx never
# optimizes or assembles SPIR-V, so no_spirv_tools.cpp takes its place.
cmake_minimum_required(VERSION 3.21)
project(ashfx_shaderc LANGUAGES CXX)

set(SOURCES "" CACHE PATH "The folder `build` of shaderc-sys")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
foreach(option BUILD_EXTERNAL ENABLE_OPT ENABLE_SPVREMAPPER ENABLE_GLSLANG_BINARIES)
    set(${option} OFF CACHE BOOL "")
endforeach()
add_subdirectory("${SOURCES}/glslang" glslang EXCLUDE_FROM_ALL)

set(util compiler file_finder io_shaderc message resources shader_stage version_profile)
list(TRANSFORM util REPLACE ".+" "${SOURCES}/shaderc/libshaderc_util/src/\\0.cc")
add_library(shaderc_combined STATIC
    "${SOURCES}/shaderc/libshaderc/src/shaderc.cc" ${util} no_spirv_tools.cpp $<TARGET_OBJECTS:glslang>)
target_compile_definitions(shaderc_combined PRIVATE ENABLE_HLSL)
target_include_directories(shaderc_combined PRIVATE
    "${SOURCES}/shaderc/libshaderc/include" "${SOURCES}/shaderc/libshaderc_util/include"
    "${SOURCES}/spirv-headers/include" "${SOURCES}/spirv-tools/include")
target_link_libraries(shaderc_combined PRIVATE glslang)

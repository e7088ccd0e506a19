# Builds the C library with cargo, and installs it. See docs/sdk.md.
cmake_minimum_required(VERSION 3.21)

file(STRINGS include/ashfx.h version_line REGEX "define ASHFX_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(ashfx VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(ASHFX_CARGO_PROFILE release CACHE STRING "The cargo profile: release or dev")
set(ASHFX_RUST_TARGET "" CACHE STRING "The Rust target to build for. Empty for this machine")
find_program(ASHFX_CARGO cargo REQUIRED)
find_program(ASHFX_RUSTC rustc REQUIRED)
include(cmake/rust-target.cmake)

# The system libraries that Rust's standard library needs in a static link.
file(WRITE "${PROJECT_BINARY_DIR}/empty.rs" "")
execute_process(
    COMMAND "${ASHFX_RUSTC}" --target "${rust_target}" --crate-type staticlib
        --print native-static-libs=native-libs empty.rs
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
    OUTPUT_QUIET
    COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS "${PROJECT_BINARY_DIR}/native-libs" native_libs)
# Which C runtime to link is the host's choice.
string(REGEX REPLACE " ?/defaultlib:[^ ]+" "" native_libs "${native_libs}")

string(REGEX REPLACE "^dev$" debug profile_folder "${ASHFX_CARGO_PROFILE}")
set(built "${PROJECT_BINARY_DIR}/cargo/${rust_target}/${profile_folder}")
set(lib "${CMAKE_INSTALL_LIBDIR}")
set(data_dir "${CMAKE_INSTALL_DATADIR}/ashfx")
set(glsl_dir "${data_dir}/glsl")
set(clip_dir "${data_dir}/clips")

# Cargo's files are named ashfx_capi, because the Rust library has the plain name.
if(rust_target MATCHES "-msvc$")
    set(static_file "ashfx_static.lib")
    install(FILES "${built}/ashfx_capi.lib" DESTINATION "${lib}" RENAME "${static_file}")
    set(import_file "ashfx.lib")
    install(FILES "${built}/ashfx_capi.dll.lib" DESTINATION "${lib}" RENAME "${import_file}")
else()
    set(static_file "libashfx.a")
    install(FILES "${built}/libashfx_capi.a" DESTINATION "${lib}" RENAME "${static_file}")
    if(rust_target MATCHES "-windows-")
        set(import_file "libashfx.dll.a")
        install(FILES "${built}/libashfx_capi.dll.a" DESTINATION "${lib}" RENAME "${import_file}")
    endif()
endif()

if(rust_target MATCHES "-windows-")
    # The import library names the DLL, so it cannot be renamed.
    set(shared_path "${CMAKE_INSTALL_BINDIR}/ashfx_capi.dll")
    install(PROGRAMS "${built}/ashfx_capi.dll" DESTINATION "${CMAKE_INSTALL_BINDIR}")
else()
    # The number changes only when programs must be compiled again.
    if(rust_target MATCHES "-apple-")
        set(suffix ".dylib")
        set(shared_file "libashfx.1.dylib")
        list(APPEND rustc_flags "-Clink-arg=-Wl,-install_name,@rpath/${shared_file}")
    else()
        set(suffix ".so")
        set(shared_file "libashfx.so.1")
        list(APPEND rustc_flags "-Clink-arg=-Wl,-soname,${shared_file}")
    endif()
    set(shared_path "${lib}/${shared_file}")
    install(PROGRAMS "${built}/libashfx_capi${suffix}" DESTINATION "${lib}" RENAME "${shared_file}")
    file(CREATE_LINK "${shared_file}" "${PROJECT_BINARY_DIR}/libashfx${suffix}" SYMBOLIC)
    install(FILES "${PROJECT_BINARY_DIR}/libashfx${suffix}" DESTINATION "${lib}")
endif()

add_custom_target(ashfx_cargo ALL
    COMMAND "${ASHFX_CARGO}" rustc --locked --package ashfx-capi --profile "${ASHFX_CARGO_PROFILE}"
        --target "${rust_target}" --target-dir "${PROJECT_BINARY_DIR}/cargo" -- ${rustc_flags}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

# The package files find everything from their own place, so the installed tree can be moved.
configure_package_config_file(cmake/ashfx-config.cmake.in ashfx-config.cmake
    INSTALL_DESTINATION "${lib}/cmake/ashfx"
    PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR lib shared_path glsl_dir clip_dir)
# Before 1.0, as in cargo, a new minor version is a break.
write_basic_package_version_file(ashfx-config-version.cmake COMPATIBILITY SameMinorVersion)
file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" pc_to_prefix "${pc_to_prefix}")
foreach(folder CMAKE_INSTALL_INCLUDEDIR lib glsl_dir)
    cmake_path(APPEND pc_${folder} "\${prefix}" "${${folder}}")
endforeach()
configure_file(cmake/ashfx.pc.in ashfx.pc @ONLY)

install(FILES include/ashfx.h TYPE INCLUDE)
install(DIRECTORY ../shaders-glsl/include/ DESTINATION "${glsl_dir}")
install(DIRECTORY ../clips/ DESTINATION "${clip_dir}")
install(DIRECTORY example DESTINATION "${data_dir}")
foreach(picture backdrop figure noise noise-rg ring)
    install(FILES ../tests/data/reference/${picture}.png DESTINATION "${data_dir}/example/pictures")
endforeach()
include(cmake/manual.cmake)
install(FILES "${PROJECT_BINARY_DIR}/ashfx.pc" DESTINATION "${lib}/pkgconfig")
install(
    FILES "${PROJECT_BINARY_DIR}/ashfx-config.cmake" "${PROJECT_BINARY_DIR}/ashfx-config-version.cmake"
        cmake/ashfx-pack-clips.cmake
    DESTINATION "${lib}/cmake/ashfx")
message(STATUS "This builds the library alone. For the command `ashfx`, which packs clips, see docs/sdk.md")

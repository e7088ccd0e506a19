# Sets rust_target, the system that cargo builds for, and rustc_flags, which link for it.

execute_process(COMMAND "${ASHFX_RUSTC}" --print host-tuple
    OUTPUT_VARIABLE rust_host OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# On macOS and with MSVC, CMake does not count another processor as cross-compiling.
set(is_foreign ${CMAKE_CROSSCOMPILING})
foreach(processor IN LISTS CMAKE_OSX_ARCHITECTURES MSVC_C_ARCHITECTURE_ID)
    string(TOLOWER "${processor}" processor)
    string(REGEX REPLACE "^arm64$" aarch64 processor "${processor}")
    string(REGEX REPLACE "^x64$" x86_64 processor "${processor}")
    string(REGEX REPLACE "^x86$" i686 processor "${processor}")
    if(NOT rust_host MATCHES "^${processor}-")
        set(is_foreign TRUE)
    endif()
endforeach()
# Nor does it count -m32.
if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND rust_host MATCHES "^[^-]*64")
    set(is_foreign TRUE)
endif()

if(ASHFX_RUST_TARGET)
    set(rust_target "${ASHFX_RUST_TARGET}")
elseif(is_foreign)
    message(FATAL_ERROR "To cross-compile, set ASHFX_RUST_TARGET to one of "
        "`rustc --print target-list`. Without it, cargo would build for ${rust_host}.")
else()
    set(rust_target "${rust_host}")
endif()

set(rustc_flags "")
if(CMAKE_CROSSCOMPILING AND rust_target MATCHES "-msvc$")
    list(APPEND rustc_flags "-Clinker=${CMAKE_LINKER}")
elseif(CMAKE_CROSSCOMPILING)
    list(APPEND rustc_flags "-Clinker=${CMAKE_C_COMPILER}")
    if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID MATCHES Clang)
        list(APPEND rustc_flags "-Clink-arg=--target=${CMAKE_C_COMPILER_TARGET}")
    endif()
    if(CMAKE_SYSROOT)
        list(APPEND rustc_flags "-Clink-arg=--sysroot=${CMAKE_SYSROOT}")
    endif()
endif()

# ashfx_pack_clips(<target> CLIPS <file>... [OUTPUT_DIR <folder>])
#
# Adds a target that packs each clip to <folder>/<name>.ashfx in every build where the clip, or a file
# that it uses, has changed. ASHFX_COMMAND is the `ashfx` that it runs. See docs/sdk.md.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(ashfx_pack_clips target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT_DIR CLIPS)
    if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_CLIPS)
        message(FATAL_ERROR "Write ashfx_pack_clips(<target> CLIPS <file>... [OUTPUT_DIR <folder>]).")
    endif()
    if(NOT ASHFX_COMMAND)
        message(FATAL_ERROR "ashfx_pack_clips needs the command `ashfx`. Take bin/ashfx from the SDK "
            "for the system that you build on, and put it on the PATH or name it in ASHFX_COMMAND.")
    endif()
    cmake_path(APPEND folder "${CMAKE_CURRENT_BINARY_DIR}" "${arg_OUTPUT_DIR}")
    set(depfiles "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir")

    set(outputs "")
    foreach(clip IN LISTS arg_CLIPS)
        cmake_path(ABSOLUTE_PATH clip)
        cmake_path(GET clip STEM LAST_ONLY name)
        cmake_path(APPEND packed "${folder}" "${name}.ashfx")
        cmake_path(NORMAL_PATH packed)
        if(packed IN_LIST outputs)
            message(FATAL_ERROR "Two clips would be packed to ${packed}. Rename ${clip}.")
        endif()
        add_custom_command(OUTPUT "${packed}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}" "${depfiles}"
            COMMAND "${ASHFX_COMMAND}" pack "${clip}" -o "${packed}" --depfile "${depfiles}/${name}.d"
            DEPENDS "${clip}" "${ASHFX_COMMAND}"
            DEPFILE "${depfiles}/${name}.d"
            COMMENT "Packing ${name}.ashfx"
            VERBATIM)
        list(APPEND outputs "${packed}")
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${outputs})
endfunction()

cmake_policy(POP)

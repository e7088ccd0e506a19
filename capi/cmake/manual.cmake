# Installs the README and every file that links lead to from there. They keep their places among each
# other, so no link breaks.

cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH repository)
set(unread README.md)
set(manual README.md)
while(unread)
    list(POP_FRONT unread page)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${repository}/${page}")
    file(READ "${repository}/${page}" text)
    # CMake would not split a list within square brackets.
    string(REPLACE "](" " href=\"" text "${text}")
    string(REGEX MATCHALL " (href|src)=\"[^\")# \n]+" links "${text}")
    list(FILTER links EXCLUDE REGEX ":")
    list(TRANSFORM links REPLACE "^[^\"]*\"" "")
    cmake_path(GET page PARENT_PATH folder)
    foreach(link IN LISTS links)
        cmake_path(SET linked NORMALIZE "./${folder}/${link}")
        # Code may have what looks like a link. A test finds the links that are really broken.
        if(EXISTS "${repository}/${linked}" AND NOT linked IN_LIST manual)
            list(APPEND manual "${linked}")
            if(linked MATCHES "\\.md$")
                list(APPEND unread "${linked}")
            endif()
        endif()
    endforeach()
endwhile()

foreach(path IN LISTS manual)
    cmake_path(GET path PARENT_PATH folder)
    if(IS_DIRECTORY "${repository}/${path}")
        install(DIRECTORY "${repository}/${path}" DESTINATION "${CMAKE_INSTALL_DOCDIR}/${folder}"
            PATTERN target EXCLUDE)
    else()
        install(FILES "${repository}/${path}" DESTINATION "${CMAKE_INSTALL_DOCDIR}/${folder}")
    endif()
endforeach()

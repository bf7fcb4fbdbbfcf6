include(../cmake/Libraries.cmake)
include(../cmake/Folders.cmake)

# A folder uses only folders that come before it.
foreach(folder util protocol model frameworks profile backend config judge report os vcs store
    history discover cache exec app cli probe)
  add_subdirectory(${folder})
endforeach()

add_library(ruins_reference STATIC dfs.cpp dfs_board.cpp mistakes.cpp reference.cpp)
target_link_libraries(ruins_reference PUBLIC ruins::types)

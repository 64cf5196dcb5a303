add_subdirectory(conversation)
add_subdirectory(login)
add_subdirectory(stream)
add_subdirectory(web)

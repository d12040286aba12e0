add_library(parsers STATIC parsers.cpp)
target_link_libraries(parsers PUBLIC long_questions warpsieve_input)

# Any compiler checks it, but only Clang has libFuzzer to link it with.
add_library(fuzzer_entry OBJECT fuzzer.cpp)
target_link_libraries(fuzzer_entry PUBLIC parsers)
if(WARPSIEVE_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzzer_entry warpsieve_no_gpu)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

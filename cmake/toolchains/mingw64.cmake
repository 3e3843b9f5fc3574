# For x86-64 Windows, by MinGW-w64. Tests run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc CACHE STRING "The C compiler")
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++ CACHE STRING "The C++ compiler, for the loader and the command")

set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(SINEW_RUNTIME_ONLY ON CACHE BOOL "Build the runtime library alone")

# These use no loader and no test library, so that they run on cross targets too.
sinew_add_tests(runtime sinew)

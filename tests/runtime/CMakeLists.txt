# These use no loader and no test library, so that they run on cross targets too.
sinew_add_tests(runtime sinew)

if(TARGET easing_functions)
  add_test(NAME example-easing-table COMMAND easing_functions --csv)
  set_tests_properties(example-easing-table PROPERTIES PASS_REGULAR_EXPRESSION "^name,t,value\n.*\ncubic_in,0.50,0.125\n")
endif()

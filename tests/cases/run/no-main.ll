; run: run
declare i32 @main()

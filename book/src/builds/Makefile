hello: hello.o

; run: opt --load-pass-plugin={phiral-test-examples} -passes=big-loops<under=4>


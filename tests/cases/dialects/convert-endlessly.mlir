// run: opt --load-dialect-plugin={probe-dialect} -passes=probe-endless
probe.make

// run: opt --load-dialect-plugin={probe-dialect} -passes=probe-makes
%row = probe.make : !probe.row<4 x i8>
probe.tight %row+%row

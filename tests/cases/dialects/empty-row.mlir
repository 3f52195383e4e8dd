// run: opt --load-dialect-plugin={probe-dialect}
%row = probe.make : !probe.row<0 x i8>

// run: opt --allow-unregistered-dialect
!loop = tuple<!loop, !loop>

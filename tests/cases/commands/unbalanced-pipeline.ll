; run: opt -passes=function(dce


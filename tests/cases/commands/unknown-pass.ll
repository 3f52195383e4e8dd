; run: opt -passes=mem2rge


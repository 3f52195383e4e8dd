; run: opt --mem2rag

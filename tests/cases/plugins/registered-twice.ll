; run: opt --load-pass-plugin={phiral-dce}


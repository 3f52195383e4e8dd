// run: opt --load-dialect-plugin={probe-dialect} -passes=probe-tights
probe.scopes {
  probe.make
}

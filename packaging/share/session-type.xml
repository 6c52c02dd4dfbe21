<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-jetdyno-session">
    <comment>jetdyno session</comment>
    <sub-class-of type="text/plain"/>
    <icon name="jetdyno"/>
    <glob pattern="*.jetdyno"/>
    <magic priority="60">
      <match type="string" offset="0:8" value="&quot;type&quot;:&quot;jetdyno-session&quot;"/>
    </magic>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tilefold">
    <comment>Tilefold replay</comment>
    <comment xml:lang="zh_CN">Tilefold 回放</comment>
    <icon name="tilefold-desktop"/>
    <magic><match type="string" offset="0" value="\x89TFOLD"/></magic>
    <glob pattern="*.tfold"/>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="fireside">
  <schema id="app.fireside.Fireside" path="/app/fireside/Fireside/">
    <key name="window-width" type="i">
      <default>1240</default>
      <summary>The width of the window</summary>
    </key>
    <key name="window-height" type="i">
      <default>760</default>
      <summary>The height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Whether to be light or dark, or to follow the system</summary>
    </key>
    <key name="icicle" type="b">
      <default>false</default>
      <summary>Whether flame graphs have their root at the top</summary>
    </key>
    <key name="stacked" type="b">
      <default>false</default>
      <summary>Whether compared flame graphs are one above the other</summary>
    </key>
    <key name="last-recording" type="(ssss)">
      <default>('', '', '', '')</default>
      <summary>The command, folder, build command and profiler that were last recorded</summary>
    </key>
    <key name="source-folders" type="aay">
      <default>[]</default>
      <summary>Where to look for source files, the latest choice first</summary>
    </key>
    <key name="recent-comparisons" type="aas">
      <default>[]</default>
      <summary>The URIs of the files of each recent comparison, the latest first</summary>
    </key>
  </schema>
</schemalist>

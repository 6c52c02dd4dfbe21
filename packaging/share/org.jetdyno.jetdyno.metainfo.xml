<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.jetdyno.jetdyno</id>
  <name>jetdyno</name>
  <summary>Tune and explain CUDA image kernels on NVIDIA Jetson</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-only</project_license>
  <description>
    <p>
      A kernel is slower than the CPU, or different on every run. jetdyno races the two on your images, shows where
      the time goes, and checks every pixel that they produce.
    </p>
    <p>It names the cause in plain words, measures the fix, and finds the best block shape, memory mode and power profile.</p>
  </description>
  <launchable type="desktop-id">jetdyno.desktop</launchable>
  <provides>
    <binary>jetdyno</binary>
    <binary>jetdyno-cli</binary>
    <mediatype>application/x-jetdyno-session</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>

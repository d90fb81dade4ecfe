<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.lorikeet.Lorikeet</id>
  <name>Lorikeet</name>
  <summary>Filter, denoise and upscale photos on any GPU</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Open a photo, stack filters and neural networks on it, and see the result as you drag a slider. Then drop a
      folder on the window to do the same to a thousand more. Any Vulkan GPU serves, and so does none.
    </p>
    <ul>
      <li>Tone, colour, detail and geometry filters, LUTs and presets</li>
      <li>A denoiser and an upscaler built in, and ONNX networks of your own</li>
      <li>Colour profiles and metadata are kept, and an original is never replaced</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.lorikeet.Lorikeet.desktop</launchable>
  <provides>
    <binary>lorikeet</binary>
    <binary>lorikeet-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2026-12-26"/>
  </releases>
</component>

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-onnx">
    <comment>ONNX model</comment>
    <comment xml:lang="zh_CN">ONNX 模型</comment>
    <glob pattern="*.onnx"/>
    <icon name="opscope"/>
  </mime-type>
  <mime-type type="application/x-opscope-workspace">
    <comment>opscope workspace</comment>
    <comment xml:lang="zh_CN">opscope 工作区</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.opscope"/>
    <icon name="opscope"/>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>QObject</name>
    <message>
        <source>fused</source>
        <translation>已融合</translation>
    </message>
    <message>
        <source>edited</source>
        <translation>已修改</translation>
    </message>
    <message>
        <source>fallback</source>
        <translation>回退</translation>
    </message>
    <message>
        <source>Keyboard shortcuts</source>
        <translation>键盘快捷键</translation>
    </message>
</context>
<context>
    <name>opscope::BackendPicker</name>
    <message>
        <source>%1 (simulated)</source>
        <translation>%1（模拟）</translation>
    </message>
</context>
<context>
    <name>opscope::BackendsDialog</name>
    <message>
        <source>Backends</source>
        <translation>后端</translation>
    </message>
    <message>
        <source>Backend</source>
        <translation>后端</translation>
    </message>
    <message>
        <source>What it is</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>Not available: %1</source>
        <translation>不可用：%1</translation>
    </message>
    <message>
        <source>Or the path of your own .json file</source>
        <translation>也可填写自己的 .json 文件路径</translation>
    </message>
    <message>
        <source>a folder of inputs; with none, the run&apos;s own</source>
        <translation>存放输入的文件夹；留空则用本次运行的输入</translation>
    </message>
    <message>
        <source>Scale int8 &amp;weights per channel</source>
        <translation>int8 权重按通道量化(&amp;W)</translation>
    </message>
    <message>
        <source>The simulated NPU, for this model</source>
        <translation>模拟 NPU（仅用于此模型）</translation>
    </message>
    <message>
        <source>&amp;Target</source>
        <translation>目标芯片(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Calibrate on</source>
        <translation>校准数据(&amp;C)</translation>
    </message>
    <message>
        <source>ONNX Runtime, from the next time that the window starts</source>
        <translation>ONNX Runtime（下次启动窗口时生效）</translation>
    </message>
    <message>
        <source>your own libonnxruntime.so</source>
        <translation>自己的 libonnxruntime.so</translation>
    </message>
    <message>
        <source>&amp;Runtime</source>
        <translation>运行时(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Provider plugins</source>
        <translation>执行提供程序插件(&amp;P)</translation>
    </message>
    <message>
        <source>one .so file on each line</source>
        <translation>每行一个 .so 文件</translation>
    </message>
    <message>
        <source>Provider opt&amp;ions</source>
        <translation>执行提供程序选项(&amp;I)</translation>
    </message>
    <message>
        <source>one KEY=VALUE on each line</source>
        <translation>每行一个 KEY=VALUE</translation>
    </message>
    <message>
        <source>Operator &amp;libraries</source>
        <translation>算子库(&amp;L)</translation>
    </message>
    <message>
        <source>%1. See File &gt; Backends.</source>
        <translation>%1。请查看“文件 &gt; 后端”。</translation>
    </message>
</context>
<context>
    <name>opscope::Banner</name>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>opscope::BreakpointsPanel</name>
    <message>
        <source>A layer diverges from the reference</source>
        <translation>某层偏离参考</translation>
    </message>
    <message>
        <source>A NaN or inf appears that no constant explains</source>
        <translation>出现并非来自常量的 NaN 或 inf</translation>
    </message>
    <message>
        <source>Select a node and press F9 to stop before it.</source>
        <translation>选中节点并按 F9，即可在它之前暂停。</translation>
    </message>
    <message>
        <source>such as 65504, the largest float16</source>
        <translation>例如 65504，即 float16 的最大值</translation>
    </message>
    <message>
        <source>such as Softmax, Resize</source>
        <translation>例如 Softmax, Resize</translation>
    </message>
    <message>
        <source>F9 sets or clears a breakpoint on the selected node</source>
        <translation>按 F9 在所选节点上设置或清除断点</translation>
    </message>
    <message>
        <source>Stop when</source>
        <translation>停止条件</translation>
    </message>
    <message>
        <source>Max |x| exceeds</source>
        <translation>|x| 最大值超过</translation>
    </message>
    <message>
        <source>Before every</source>
        <translation>在这些算子之前</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
</context>
<context>
    <name>opscope::ChipView</name>
    <message>
        <source>Tile and buffers</source>
        <translation>分块与缓冲区</translation>
    </message>
    <message>
        <source>Tile: %1 to %2 of %3</source>
        <translation>分块：%1 至 %2（共 %3）</translation>
    </message>
    <message>
        <source> × %1 to %2 of %3</source>
        <translation> × %1 至 %2（共 %3）</translation>
    </message>
    <message>
        <source>%1 of %2 KiB</source>
        <translation>%1 / %2 KiB</translation>
    </message>
</context>
<context>
    <name>opscope::Document</name>
    <message>
        <source>The model no longer has what these were on: %1.</source>
        <translation>模型中已没有以下各项对应的对象：%1。</translation>
    </message>
    <message>
        <source>This model can be viewed but not run: %1.</source>
        <translation>此模型可以查看，但无法运行：%1。</translation>
    </message>
</context>
<context>
    <name>opscope::ErrorChart</name>
    <message>
        <source>Error chart</source>
        <translation>误差图</translation>
    </message>
    <message>
        <source>Relative error:   — accumulated   ● isolated</source>
        <translation>相对误差：   — 累积   ● 单层</translation>
    </message>
</context>
<context>
    <name>opscope::Example</name>
    <message>
        <source>A layout fault</source>
        <translation>布局错误</translation>
    </message>
    <message>
        <source>A digit classifier whose converter mixed up NHWC and NCHW</source>
        <translation>转换时混淆了 NHWC 与 NCHW 的数字分类器</translation>
    </message>
    <message>
        <source>A mapping fault</source>
        <translation>映射错误</translation>
    </message>
    <message>
        <source>A tiny transformer with an attribute that means something else in ONNX</source>
        <translation>一个微型 Transformer，其某个属性在 ONNX 中含义不同</translation>
    </message>
    <message>
        <source>An overflow</source>
        <translation>溢出</translation>
    </message>
    <message>
        <source>Right in float32, and wrong on the simulated NPU</source>
        <translation>float32 下正确，在模拟 NPU 上出错</translation>
    </message>
</context>
<context>
    <name>opscope::FileCommands</name>
    <message>
        <source>Open a model</source>
        <translation>打开模型</translation>
    </message>
    <message>
        <source>Models and workspaces (*.onnx *.opscope);;All files (*)</source>
        <translation>模型和工作区 (*.onnx *.opscope);;所有文件 (*)</translation>
    </message>
    <message>
        <source>%1 is now the input.</source>
        <translation>已将 %1 设为输入。</translation>
    </message>
    <message>
        <source>%1 is now the reference.</source>
        <translation>已将 %1 设为参考。</translation>
    </message>
    <message>
        <source>Wrote %1.</source>
        <translation>已写入 %1。</translation>
    </message>
    <message>
        <source>Save the workspace</source>
        <translation>保存工作区</translation>
    </message>
    <message>
        <source>Workspaces (*.opscope)</source>
        <translation>工作区 (*.opscope)</translation>
    </message>
    <message>
        <source>Save the repaired model</source>
        <translation>保存修复后的模型</translation>
    </message>
    <message>
        <source>Models (*.onnx)</source>
        <translation>模型 (*.onnx)</translation>
    </message>
    <message>
        <source>There is no confirmed repair or edit to save.</source>
        <translation>没有可保存的已证实修复或修改。</translation>
    </message>
    <message>
        <source>Save a report</source>
        <translation>保存报告</translation>
    </message>
    <message>
        <source>Reports (*.html *.csv *.json)</source>
        <translation>报告 (*.html *.csv *.json)</translation>
    </message>
    <message>
        <source>A JSON report stands for a whole run; continue to the end first.</source>
        <translation>JSON 报告对应一次完整的运行，请先运行到结束。</translation>
    </message>
    <message>
        <source>Save your pairs, for --map</source>
        <translation>保存配对，供 --map 使用</translation>
    </message>
    <message>
        <source>Pair maps (*.json)</source>
        <translation>配对表 (*.json)</translation>
    </message>
    <message>
        <source>Export the graph</source>
        <translation>导出计算图</translation>
    </message>
    <message>
        <source>Drawings (*.svg *.png *.pdf)</source>
        <translation>图形 (*.svg *.png *.pdf)</translation>
    </message>
</context>
<context>
    <name>opscope::FindingsPanel</name>
    <message>
        <source>Choose a reference, then press F5 to compare every layer with it, or F11 to step.</source>
        <translation>选择参考后，按 F5 逐层比对，或按 F11 单步执行。</translation>
    </message>
    <message>
        <source>%1 so far</source>
        <translation>目前：%1</translation>
    </message>
    <message>
        <source>Save the repaired model…</source>
        <translation>保存修复后的模型…</translation>
    </message>
    <message>
        <source>Ran on</source>
        <translation>运行于</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>What if</source>
        <translation>假设</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>This run</source>
        <translation>本次运行</translation>
    </message>
    <message>
        <source>%1, confirmed by replay</source>
        <translation>%1，已经重放证实</translation>
    </message>
    <message>
        <source>Hint: %1</source>
        <translation>提示：%1</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>repair of %1</source>
        <translation>修复 %1</translation>
    </message>
    <message>
        <source>View the tensor</source>
        <translation>查看张量</translation>
    </message>
</context>
<context>
    <name>opscope::GraphCanvas</name>
    <message>
        <source>Graph</source>
        <translation>计算图</translation>
    </message>
</context>
<context>
    <name>opscope::HeatMap</name>
    <message>
        <source>Ours</source>
        <translation>被测</translation>
    </message>
    <message>
        <source>Reference</source>
        <translation>参考</translation>
    </message>
    <message>
        <source>Difference</source>
        <translation>差值</translation>
    </message>
</context>
<context>
    <name>opscope::InputsDialog</name>
    <message>
        <source>&apos;%1&apos; is not a number</source>
        <translation>“%1”不是数字</translation>
    </message>
    <message>
        <source>The scale, the mean and the deviation each need a number</source>
        <translation>缩放系数、均值和标准差都需要填写数字</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
    <message>
        <source>Choose an input</source>
        <translation>选择输入</translation>
    </message>
    <message>
        <source>Tensors and images (*.npz *.npy *.pb *.safetensors *.json *.bin *.raw *.png *.jpg *.jpeg);;All files (*)</source>
        <translation>张量和图像 (*.npz *.npy *.pb *.safetensors *.json *.bin *.raw *.png *.jpg *.jpeg);;所有文件 (*)</translation>
    </message>
    <message>
        <source>From files</source>
        <translation>来自文件</translation>
    </message>
    <message>
        <source>an .npz, or a folder of test data</source>
        <translation>.npz 文件或测试数据文件夹</translation>
    </message>
    <message>
        <source>All inputs</source>
        <translation>全部输入</translation>
    </message>
    <message>
        <source>Sizes, and random values for inputs that have no file</source>
        <translation>维度大小，以及未指定文件的输入所用的随机值</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>随机种子</translation>
    </message>
    <message>
        <source>free</source>
        <translation>不限</translation>
    </message>
    <message>
        <source>such as 1x3x224x224</source>
        <translation>例如 1x3x224x224</translation>
    </message>
    <message>
        <source>Shape of %1</source>
        <translation>%1 的形状</translation>
    </message>
    <message>
        <source>Images are resized to the input, and become (pixel × scale − mean) / deviation</source>
        <translation>图像会缩放到输入尺寸，再按 (像素 × 缩放系数 − 均值) / 标准差 换算</translation>
    </message>
    <message>
        <source>Channels</source>
        <translation>通道顺序</translation>
    </message>
    <message>
        <source>Scale</source>
        <translation>缩放系数</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>均值</translation>
    </message>
    <message>
        <source>Deviation</source>
        <translation>标准差</translation>
    </message>
    <message>
        <source>&apos;%1&apos; is not a shape like 1x3x224x224</source>
        <translation>“%1”不是形如 1x3x224x224 的形状</translation>
    </message>
</context>
<context>
    <name>opscope::Inspector</name>
    <message>
        <source>Open a model to inspect its nodes and tensors.</source>
        <translation>打开模型后可查看其节点和张量。</translation>
    </message>
    <message>
        <source>Work</source>
        <translation>计算量</translation>
    </message>
    <message>
        <source>(unknown sizes count as 1)</source>
        <translation>（未知维度按 1 计）</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>参数量</translation>
    </message>
    <message>
        <source>%1 in %2</source>
        <translation>%1，占 %2</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>结果大小</translation>
    </message>
    <message>
        <source>Made by</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Opsets</source>
        <translation>算子集</translation>
    </message>
    <message>
        <source>Nodes</source>
        <translation>节点数</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Block</source>
        <translation>模块</translation>
    </message>
    <message>
        <source>Body</source>
        <translation>子图</translation>
    </message>
    <message>
        <source>Operators</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Iteration</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>Ran on</source>
        <translation>运行于</translation>
    </message>
    <message>
        <source>%1, simulated in %2 ms</source>
        <translation>%1，模拟耗时 %2 毫秒</translation>
    </message>
    <message>
        <source>%1 in %2 ms</source>
        <translation>%1，耗时 %2 毫秒</translation>
    </message>
    <message>
        <source>shape arithmetic stays on the host</source>
        <translation>形状计算留在主机上</translation>
    </message>
    <message>
        <source>Held as</source>
        <translation>存储格式</translation>
    </message>
    <message>
        <source>Estimated</source>
        <translation>估算</translation>
    </message>
    <message>
        <source>Paired with</source>
        <translation>配对张量</translation>
    </message>
    <message>
        <source>%1 (by %2)</source>
        <translation>%1（依据：%2）</translation>
    </message>
    <message>
        <source>Accumulated</source>
        <translation>累积误差</translation>
    </message>
    <message>
        <source>Isolated</source>
        <translation>单层误差</translation>
    </message>
    <message>
        <source>(max %1, %2 out of tolerance)</source>
        <translation>（最大 %1，%2 个超出容差）</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>View</source>
        <translation>查看</translation>
    </message>
    <message>
        <source>not set</source>
        <translation>未设置</translation>
    </message>
    <message>
        <source>%1, by default</source>
        <translation>%1（默认）</translation>
    </message>
    <message>
        <source>(edited)</source>
        <translation>（已修改）</translation>
    </message>
    <message>
        <source>Attributes</source>
        <translation>属性</translation>
    </message>
    <message>
        <source>ONNX does not define this operator</source>
        <translation>ONNX 未定义此算子</translation>
    </message>
    <message>
        <source>%1, as of opset %2</source>
        <translation>%1（自算子集 %2 起）</translation>
    </message>
    <message>
        <source>Read by its bodies</source>
        <translation>子图读取的张量</translation>
    </message>
    <message>
        <source>Cost</source>
        <translation>开销</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>更改</translation>
    </message>
    <message>
        <source>Quantized</source>
        <translation>量化</translation>
    </message>
    <message>
        <source>scale %1, zero point %2</source>
        <translation>缩放系数 %1，零点 %2</translation>
    </message>
    <message>
        <source>(and others along axis %1)</source>
        <translation>（沿轴 %1 还有其他取值）</translation>
    </message>
    <message>
        <source>Read by</source>
        <translation>读取者</translation>
    </message>
    <message>
        <source>Weight</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>Tensor</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>View its values</source>
        <translation>查看数值</translation>
    </message>
</context>
<context>
    <name>opscope::InstructionModel</name>
    <message>
        <source>Pass</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>Instruction</source>
        <translation>指令</translation>
    </message>
    <message>
        <source>Result and operands</source>
        <translation>结果与操作数</translation>
    </message>
</context>
<context>
    <name>opscope::InstructionsPanel</name>
    <message>
        <source>Fusion</source>
        <translation>融合</translation>
    </message>
    <message>
        <source>On-chip reuse</source>
        <translation>片上复用</translation>
    </message>
    <message>
        <source>Simulated (%1). Estimated: %2.</source>
        <translation>模拟（%1）。估算：%2。</translation>
    </message>
    <message>
        <source>This node ran on %1, which has no instructions to show.</source>
        <translation>此节点运行于 %1，没有可显示的指令。</translation>
    </message>
    <message>
        <source>Run on npu or npu:int8, and select a node that has run.</source>
        <translation>请在 npu 或 npu:int8 上运行，并选择已执行的节点。</translation>
    </message>
</context>
<context>
    <name>opscope::LayerModel</name>
    <message>
        <source>output %1</source>
        <translation>输出 %1</translation>
    </message>
    <message>
        <source>iteration %1</source>
        <translation>迭代 %1</translation>
    </message>
    <message>
        <source>sample %1</source>
        <translation>样本 %1</translation>
    </message>
    <message>
        <source>%1 (fallback)</source>
        <translation>%1（回退）</translation>
    </message>
    <message>
        <source>%1 (by %2)</source>
        <translation>%1（依据：%2）</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Node</source>
        <translation>节点</translation>
    </message>
    <message>
        <source>Accumulated</source>
        <translation>累积误差</translation>
    </message>
    <message>
        <source>Isolated</source>
        <translation>单层误差</translation>
    </message>
    <message>
        <source>Cosine</source>
        <translation>余弦相似度</translation>
    </message>
    <message>
        <source>Max abs</source>
        <translation>最大绝对误差</translation>
    </message>
    <message>
        <source>Shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>Ran on</source>
        <translation>运行于</translation>
    </message>
    <message>
        <source>ms</source>
        <translation>毫秒</translation>
    </message>
    <message>
        <source>Reference</source>
        <translation>参考</translation>
    </message>
</context>
<context>
    <name>opscope::LayersPanel</name>
    <message>
        <source>No layer to list. F5 runs them all, and F11 runs one.</source>
        <translation>没有可列出的层。按 F5 运行全部，按 F11 单步运行。</translation>
    </message>
    <message>
        <source>Filter layers</source>
        <translation>筛选层</translation>
    </message>
    <message>
        <source>Show only the layers of one status</source>
        <translation>只显示某一状态的层</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>Checked</source>
        <translation>已检查</translation>
    </message>
</context>
<context>
    <name>opscope::MainWindow</name>
    <message>
        <source>Outline</source>
        <translation>大纲</translation>
    </message>
    <message>
        <source>Operators</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Inspector</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Findings</source>
        <translation>故障</translation>
    </message>
    <message>
        <source>Layers</source>
        <translation>逐层比对</translation>
    </message>
    <message>
        <source>Tensor</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Problems</source>
        <translation>静态问题</translation>
    </message>
    <message>
        <source>Profile</source>
        <translation>性能</translation>
    </message>
    <message>
        <source>Breakpoints</source>
        <translation>断点</translation>
    </message>
    <message>
        <source>Instructions</source>
        <translation>指令</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>精度</translation>
    </message>
    <message>
        <source>Problems (%1)</source>
        <translation>静态问题 (%1)</translation>
    </message>
    <message>
        <source>The model&apos;s file has changed. This window still shows the old one.</source>
        <translation>模型文件已更改，此窗口显示的仍是旧版本。</translation>
    </message>
    <message>
        <source>Reload</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>Opening…</source>
        <translation>正在打开…</translation>
    </message>
    <message>
        <source>Laying out… Esc cancels.</source>
        <translation>正在布局…按 Esc 取消。</translation>
    </message>
    <message>
        <source>Laying out…</source>
        <translation>正在布局…</translation>
    </message>
    <message>
        <source>Step %1 is next: %2</source>
        <translation>即将执行第 %1 步：%2</translation>
    </message>
    <message>
        <source>Finished: %1</source>
        <translation>已完成：%1</translation>
    </message>
    <message>
        <source>Reading the inputs and pairing the tensors…</source>
        <translation>正在读取输入并配对张量…</translation>
    </message>
    <message>
        <source>F5 runs every layer; F11 steps. Ctrl and the wheel zoom; a double click unfolds a block.</source>
        <translation>F5 运行所有层，F11 单步执行；Ctrl 加滚轮缩放，双击展开模块。</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Open…</source>
        <translation>打开(&amp;O)…</translation>
    </message>
    <message>
        <source>Open &amp;recent</source>
        <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
        <source>Nothing yet</source>
        <translation>暂无</translation>
    </message>
    <message>
        <source>Re&amp;load the model</source>
        <translation>重新加载模型(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Inputs…</source>
        <translation>输入(&amp;I)…</translation>
    </message>
    <message>
        <source>&amp;Backends…</source>
        <translation>后端(&amp;B)…</translation>
    </message>
    <message>
        <source>&amp;Save the workspace…</source>
        <translation>保存工作区(&amp;S)…</translation>
    </message>
    <message>
        <source>Save the repaired &amp;model…</source>
        <translation>保存修复后的模型(&amp;M)…</translation>
    </message>
    <message>
        <source>Save a re&amp;port…</source>
        <translation>保存报告(&amp;P)…</translation>
    </message>
    <message>
        <source>Save your p&amp;airs…</source>
        <translation>保存配对(&amp;A)…</translation>
    </message>
    <message>
        <source>&amp;Export the graph…</source>
        <translation>导出计算图(&amp;E)…</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Find</source>
        <translation>查找(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Back</source>
        <translation>后退(&amp;B)</translation>
    </message>
    <message>
        <source>For&amp;ward</source>
        <translation>前进(&amp;W)</translation>
    </message>
    <message>
        <source>Zoom &amp;in</source>
        <translation>放大(&amp;I)</translation>
    </message>
    <message>
        <source>Zoom &amp;out</source>
        <translation>缩小(&amp;O)</translation>
    </message>
    <message>
        <source>&amp;Actual size</source>
        <translation>实际大小(&amp;A)</translation>
    </message>
    <message>
        <source>Fit to the wi&amp;ndow</source>
        <translation>适应窗口(&amp;N)</translation>
    </message>
    <message>
        <source>Fold or unfold this bloc&amp;k</source>
        <translation>折叠或展开此模块(&amp;K)</translation>
    </message>
    <message>
        <source>Fo&amp;ld everything</source>
        <translation>全部折叠(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Unfold everything</source>
        <translation>全部展开(&amp;U)</translation>
    </message>
    <message>
        <source>O&amp;verview</source>
        <translation>概览(&amp;V)</translation>
    </message>
    <message>
        <source>Highlight u&amp;pstream</source>
        <translation>突出显示上游(&amp;P)</translation>
    </message>
    <message>
        <source>Highlight &amp;downstream</source>
        <translation>突出显示下游(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Colour by time</source>
        <translation>按耗时着色(&amp;C)</translation>
    </message>
    <message>
        <source>Panel&amp;s</source>
        <translation>面板(&amp;S)</translation>
    </message>
    <message>
        <source>Graph</source>
        <translation>计算图</translation>
    </message>
    <message>
        <source>&amp;Theme</source>
        <translation>主题(&amp;T)</translation>
    </message>
    <message>
        <source>As the &amp;system</source>
        <translation>跟随系统(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Light</source>
        <translation>浅色(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Dark</source>
        <translation>深色(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Run</source>
        <translation>运行(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Continue</source>
        <translation>继续(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Pause</source>
        <translation>暂停(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Restart</source>
        <translation>重新开始(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Step</source>
        <translation>单步执行(&amp;S)</translation>
    </message>
    <message>
        <source>Step &amp;over a block or body</source>
        <translation>单步跳过模块或子图(&amp;O)</translation>
    </message>
    <message>
        <source>Step o&amp;ut of a body</source>
        <translation>跳出子图(&amp;U)</translation>
    </message>
    <message>
        <source>Step &amp;back</source>
        <translation>后退一步(&amp;B)</translation>
    </message>
    <message>
        <source>&amp;Next finding</source>
        <translation>下一处故障(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Node</source>
        <translation>节点(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Breakpoint</source>
        <translation>断点(&amp;B)</translation>
    </message>
    <message>
        <source>Run to &amp;here</source>
        <translation>运行到此处(&amp;H)</translation>
    </message>
    <message>
        <source>What if</source>
        <translation>假设</translation>
    </message>
    <message>
        <source>Change an &amp;attribute…</source>
        <translation>修改属性(&amp;A)…</translation>
    </message>
    <message>
        <source>Take the &amp;reference&apos;s value</source>
        <translation>采用参考值(&amp;R)</translation>
    </message>
    <message>
        <source>Take a value from a &amp;file…</source>
        <translation>从文件取值(&amp;F)…</translation>
    </message>
    <message>
        <source>Run it on another bac&amp;kend…</source>
        <translation>改用其他后端运行(&amp;K)…</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>Re&amp;do</source>
        <translation>重做(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Pair with…</source>
        <translation>指定配对(&amp;P)…</translation>
    </message>
    <message>
        <source>Change the f&amp;ormat…</source>
        <translation>更改格式(&amp;O)…</translation>
    </message>
    <message>
        <source>E&amp;xtract a reproducer…</source>
        <translation>提取复现用例(&amp;X)…</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Examples</source>
        <translation>示例(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Keyboard shortcuts</source>
        <translation>键盘快捷键(&amp;K)</translation>
    </message>
    <message>
        <source>&amp;About opscope</source>
        <translation>关于 opscope(&amp;A)</translation>
    </message>
    <message>
        <source>About opscope</source>
        <translation>关于 opscope</translation>
    </message>
    <message>
        <source>opscope %1
A debugger for ONNX models.

Under the Apache License 2.0. Its manual, and notices for the libraries that it uses, are in %2.</source>
        <translation>opscope %1
ONNX 模型调试器。

以 Apache License 2.0 许可发布。手册及所用第三方库的声明位于 %2。</translation>
    </message>
    <message>
        <source>Toolbar</source>
        <translation>工具栏</translation>
    </message>
</context>
<context>
    <name>opscope::NodeCommands</name>
    <message>
        <source>%1 has no attribute that can be changed.</source>
        <translation>%1 没有可修改的属性。</translation>
    </message>
    <message>
        <source>Change an attribute</source>
        <translation>修改属性</translation>
    </message>
    <message>
        <source>What if</source>
        <translation>假设</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%2 的 %1</translation>
    </message>
    <message>
        <source>%1=%2 in %3</source>
        <translation>%3 中 %1=%2</translation>
    </message>
    <message>
        <source>%1 gives %2</source>
        <translation>%1 输出 %2</translation>
    </message>
    <message>
        <source>Replace the node&apos;s output</source>
        <translation>替换节点的输出</translation>
    </message>
    <message>
        <source>Tensors (*.npy *.npz *.pb *.safetensors)</source>
        <translation>张量 (*.npy *.npz *.pb *.safetensors)</translation>
    </message>
    <message>
        <source>A node in a loop has a different value each time round.</source>
        <translation>循环中的节点每次迭代的值都不同。</translation>
    </message>
    <message>
        <source>Step past %1 first, so that the reference&apos;s value is known.</source>
        <translation>请先执行完 %1，才能得到参考值。</translation>
    </message>
    <message>
        <source>the reference&apos;s value</source>
        <translation>参考值</translation>
    </message>
    <message>
        <source>The reference has no tensor for %1.</source>
        <translation>参考中没有与 %1 对应的张量。</translation>
    </message>
    <message>
        <source>Run this node elsewhere</source>
        <translation>在其他后端运行此节点</translation>
    </message>
    <message>
        <source>%1 on %2</source>
        <translation>%1 运行于 %2</translation>
    </message>
    <message>
        <source>Pairs can be corrected once a run against a dump has started.</source>
        <translation>与转储数据的比对开始后，才能修正配对。</translation>
    </message>
    <message>
        <source>(nothing)</source>
        <translation>（不配对）</translation>
    </message>
    <message>
        <source>(whatever opscope finds)</source>
        <translation>（由 opscope 自动查找）</translation>
    </message>
    <message>
        <source>Pair with</source>
        <translation>指定配对</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>A format has one capital letter for each axis, and this tensor is %1.</source>
        <translation>格式中每个轴对应一个大写字母，而此张量为 %1。</translation>
    </message>
    <message>
        <source>Choose a folder for the reproducer</source>
        <translation>选择存放复现用例的文件夹</translation>
    </message>
    <message>
        <source>Wrote %1 node to %2.</source>
        <translation>已将 %1 个节点写入 %2。</translation>
    </message>
    <message>
        <source>Wrote %1 nodes to %2.</source>
        <translation>已将 %1 个节点写入 %2。</translation>
    </message>
</context>
<context>
    <name>opscope::OperatorsPanel</name>
    <message>
        <source>No operator goes by that name.</source>
        <translation>没有此名称的算子。</translation>
    </message>
    <message>
        <source>Conv, nn.Linear, layers.Dense…</source>
        <translation>Conv、nn.Linear、layers.Dense…</translation>
    </message>
</context>
<context>
    <name>opscope::OutlinePanel</name>
    <message>
        <source>Search (Ctrl+F)</source>
        <translation>搜索 (Ctrl+F)</translation>
    </message>
    <message>
        <source>Names, types, attributes, shapes and dtypes, such as: conv strides=[2,2] 1x64x
Each word may be a regular expression.</source>
        <translation>可搜索名称、类型、属性、形状和数据类型，例如：conv strides=[2,2] 1x64x
每个词都可以是正则表达式。</translation>
    </message>
    <message>
        <source>Nodes found: %1</source>
        <translation>找到 %1 个节点</translation>
    </message>
</context>
<context>
    <name>opscope::PrecisionPanel</name>
    <message>
        <source>Running the model once for each step…</source>
        <translation>正在针对每一步各运行一次模型…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Rank the steps</source>
        <translation>对各步排序</translation>
    </message>
    <message>
        <source>See what each step&apos;s rounding costs the outputs, on a backend such as npu:int8 or cuda:f16.</source>
        <translation>查看在 npu:int8 或 cuda:f16 等后端上，每一步的舍入给输出带来多大误差。</translation>
    </message>
    <message>
        <source>(keep on %1)</source>
        <translation>（保留在 %1 上）</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>The error with each step alone on %1</source>
        <translation>每一步单独在 %1 上运行时的误差</translation>
    </message>
</context>
<context>
    <name>opscope::ProblemsPanel</name>
    <message>
        <source>Show</source>
        <translation>显示</translation>
    </message>
    <message>
        <source>fallback</source>
        <translation>回退</translation>
    </message>
    <message>
        <source>%1 cannot run %2 of the nodes: %3</source>
        <translation>%1 无法运行其中 %2 个节点：%3</translation>
    </message>
    <message>
        <source>There are more; opscope info --json lists them all.</source>
        <translation>还有更多，可用 opscope info --json 列出全部。</translation>
    </message>
    <message>
        <source>Nothing in the model&apos;s structure looks wrong.</source>
        <translation>模型结构未见异常。</translation>
    </message>
</context>
<context>
    <name>opscope::ProfilePanel</name>
    <message>
        <source>Operator</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>次数</translation>
    </message>
    <message>
        <source>ms</source>
        <translation>毫秒</translation>
    </message>
    <message>
        <source>% of the time</source>
        <translation>耗时占比 %</translation>
    </message>
    <message>
        <source>GFLOP/s</source>
        <translation>GFLOP/s</translation>
    </message>
    <message>
        <source>Run the model to see where its time goes.</source>
        <translation>运行模型即可查看耗时分布。</translation>
    </message>
</context>
<context>
    <name>opscope::RunController</name>
    <message>
        <source>Breakpoint at %1</source>
        <translation>命中断点：%1</translation>
    </message>
</context>
<context>
    <name>opscope::SetupBar</name>
    <message>
        <source>The backend under test, or a device&apos;s dump</source>
        <translation>被测后端，或设备的转储数据</translation>
    </message>
    <message>
        <source>Choose the inputs (Ctrl+I)</source>
        <translation>选择输入 (Ctrl+I)</translation>
    </message>
    <message>
        <source>What is taken to be right: a backend, another model, or a framework&apos;s tensors</source>
        <translation>视为正确的一方：后端、另一个模型或框架导出的张量</translation>
    </message>
    <message>
        <source>Run &amp;on</source>
        <translation>运行于(&amp;O)</translation>
    </message>
    <message>
        <source>w&amp;ith</source>
        <translation>输入(&amp;I)</translation>
    </message>
    <message>
        <source>&amp;against</source>
        <translation>参考(&amp;A)</translation>
    </message>
    <message>
        <source>nothing</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Model or tensors…</source>
        <translation>模型或张量…</translation>
    </message>
    <message>
        <source>Device&apos;s file…</source>
        <translation>设备转储文件…</translation>
    </message>
    <message>
        <source>Folder of tensors…</source>
        <translation>张量文件夹…</translation>
    </message>
    <message>
        <source>Device&apos;s folder…</source>
        <translation>设备转储文件夹…</translation>
    </message>
    <message>
        <source>%1 input files</source>
        <translation>%1 个输入文件</translation>
    </message>
    <message>
        <source>the dump&apos;s inputs</source>
        <translation>转储中的输入</translation>
    </message>
    <message>
        <source>random inputs</source>
        <translation>随机输入</translation>
    </message>
    <message>
        <source>Choose the reference</source>
        <translation>选择参考</translation>
    </message>
    <message>
        <source>Choose the device&apos;s dump</source>
        <translation>选择设备的转储数据</translation>
    </message>
    <message>
        <source>Models and tensors (*.onnx *.npz *.npy *.safetensors *.json *.pb);;All files (*)</source>
        <translation>模型和张量 (*.onnx *.npz *.npy *.safetensors *.json *.pb);;所有文件 (*)</translation>
    </message>
</context>
<context>
    <name>opscope::SliceBar</name>
    <message>
        <source>The axis that runs down</source>
        <translation>纵向的轴</translation>
    </message>
    <message>
        <source>The axis that runs across</source>
        <translation>横向的轴</translation>
    </message>
    <message>
        <source>axis %1</source>
        <translation>轴 %1</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
</context>
<context>
    <name>opscope::TensorPanel</name>
    <message>
        <source>Isolated</source>
        <translation>单层误差</translation>
    </message>
    <message>
        <source>Physical</source>
        <translation>物理布局</translation>
    </message>
    <message>
        <source>Show what this node gives on the reference&apos;s inputs, so that only its own error remains</source>
        <translation>显示此节点在参考输入上的结果，只保留其自身的误差</translation>
    </message>
    <message>
        <source>Show the elements as they lie in the simulated NPU&apos;s memory, padding included</source>
        <translation>按模拟 NPU 内存中的排布显示元素（含填充）</translation>
    </message>
    <message>
        <source>Select a node, an edge or a weight to see its values.</source>
        <translation>选择节点、连线或权重以查看其数值。</translation>
    </message>
    <message>
        <source>%1 is never made, as its node is fused with the next. Turn Fusion off under Instructions.</source>
        <translation>%1 所在节点已与下一节点融合，因此不会生成。可在“指令”中关闭融合。</translation>
    </message>
    <message>
        <source>%1 has not been computed yet. Run to it with Ctrl+F10.</source>
        <translation>%1 尚未计算。按 Ctrl+F10 运行到此处。</translation>
    </message>
    <message>
        <source>%1 will be shown when the run stops.</source>
        <translation>运行停止后将显示 %1。</translation>
    </message>
</context>
<context>
    <name>opscope::TensorPlot</name>
    <message>
        <source>Counts on a log scale: ours in blue, the reference in orange</source>
        <translation>计数（对数刻度）：蓝色为被测，橙色为参考</translation>
    </message>
    <message>
        <source>Counts on a log scale</source>
        <translation>计数（对数刻度）</translation>
    </message>
    <message>
        <source>Relative error of each channel; click one to see it</source>
        <translation>各通道的相对误差；单击可查看该通道</translation>
    </message>
    <message>
        <source>Ours, upwards, against the reference: a sample of the elements</source>
        <translation>纵轴为被测，横轴为参考（抽样显示）</translation>
    </message>
    <message>
        <source>Ours, upwards, against the reference</source>
        <translation>纵轴为被测，横轴为参考</translation>
    </message>
</context>
<context>
    <name>opscope::TensorViewer</name>
    <message>
        <source>%1 to %2, mean %3</source>
        <translation>%1 至 %2，均值 %3</translation>
    </message>
    <message>
        <source>%1 NaN (magenta), %2 inf (cyan)</source>
        <translation>%1 个 NaN（品红），%2 个 inf（青色）</translation>
    </message>
    <message>
        <source>%1, largest difference %2</source>
        <translation>%1，最大差值 %2</translation>
    </message>
    <message>
        <source>Heat map</source>
        <translation>热力图</translation>
    </message>
    <message>
        <source>All channels</source>
        <translation>全部通道</translation>
    </message>
    <message>
        <source>RGB image</source>
        <translation>RGB 图像</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>Histogram</source>
        <translation>直方图</translation>
    </message>
    <message>
        <source>Error by channel</source>
        <translation>各通道误差</translation>
    </message>
    <message>
        <source>Against reference</source>
        <translation>与参考对照</translation>
    </message>
    <message>
        <source>Take our buffer to be in another layout</source>
        <translation>将被测缓冲区按另一种布局解读</translation>
    </message>
    <message>
        <source>Read as it is</source>
        <translation>按原样读取</translation>
    </message>
    <message>
        <source>Read as channels last</source>
        <translation>按通道在后读取</translation>
    </message>
    <message>
        <source>Read as channels first</source>
        <translation>按通道在前读取</translation>
    </message>
    <message>
        <source>Read as NC1HWC0</source>
        <translation>按 NC1HWC0 读取</translation>
    </message>
    <message>
        <source>Read as FRACTAL_Z</source>
        <translation>按 FRACTAL_Z 读取</translation>
    </message>
    <message>
        <source>Read as FRACTAL_NZ</source>
        <translation>按 FRACTAL_NZ 读取</translation>
    </message>
    <message>
        <source>Worst first</source>
        <translation>误差大者在前</translation>
    </message>
    <message>
        <source>Worst element</source>
        <translation>误差最大的元素</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>Save the tensor as an .npy file</source>
        <translation>将张量保存为 .npy 文件</translation>
    </message>
    <message>
        <source>Go to the element that differs most</source>
        <translation>转到差异最大的元素</translation>
    </message>
    <message>
        <source>How to show the tensor</source>
        <translation>张量的显示方式</translation>
    </message>
    <message>
        <source>There is no tensor to show: it is %1.</source>
        <translation>没有可显示的张量：它是 %1。</translation>
    </message>
    <message>
        <source>Save “%1”</source>
        <translation>保存“%1”</translation>
    </message>
    <message>
        <source>NumPy arrays (*.npy)</source>
        <translation>NumPy 数组 (*.npy)</translation>
    </message>
</context>
<context>
    <name>opscope::WelcomePage</name>
    <message>
        <source>Find where an ONNX model goes wrong, and why.</source>
        <translation>找出 ONNX 模型错在何处、为何出错。</translation>
    </message>
    <message>
        <source>Open a model…</source>
        <translation>打开模型…</translation>
    </message>
    <message>
        <source>Or drop one here. Then press F5 to check every layer.</source>
        <translation>也可将模型拖到此处，然后按 F5 逐层检查。</translation>
    </message>
    <message>
        <source>Or watch it find a fault</source>
        <translation>或者看它如何找出故障</translation>
    </message>
    <message>
        <source>Recent</source>
        <translation>最近打开</translation>
    </message>
</context>
<context>
    <name>opscope::Wording</name>
    <message>
        <source>unchecked</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>match</source>
        <translation>一致</translation>
    </message>
    <message>
        <source>drift</source>
        <translation>漂移</translation>
    </message>
    <message>
        <source>inherited</source>
        <translation>受上游影响</translation>
    </message>
    <message>
        <source>origin</source>
        <translation>故障源</translation>
    </message>
    <message>
        <source>name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>similar name</source>
        <translation>相似名称</translation>
    </message>
    <message>
        <source>structure</source>
        <translation>结构</translation>
    </message>
    <message>
        <source>value</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>later values</source>
        <translation>后续数值</translation>
    </message>
    <message>
        <source>position</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>user</source>
        <translation>用户指定</translation>
    </message>
    <message>
        <source>attribute</source>
        <translation>属性</translation>
    </message>
    <message>
        <source>operands</source>
        <translation>操作数</translation>
    </message>
    <message>
        <source>window</source>
        <translation>滑动窗口</translation>
    </message>
    <message>
        <source>broadcast</source>
        <translation>广播</translation>
    </message>
    <message>
        <source>opset</source>
        <translation>算子集</translation>
    </message>
    <message>
        <source>constant</source>
        <translation>常量</translation>
    </message>
    <message>
        <source>numerics</source>
        <translation>数值精度</translation>
    </message>
    <message>
        <source>quantization</source>
        <translation>量化</translation>
    </message>
    <message>
        <source>overflow</source>
        <translation>溢出</translation>
    </message>
    <message>
        <source>saturation</source>
        <translation>饱和</translation>
    </message>
    <message>
        <source>added step</source>
        <translation>多出的步骤</translation>
    </message>
    <message>
        <source>lost step</source>
        <translation>缺失的步骤</translation>
    </message>
    <message>
        <source>operator</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>layout</source>
        <translation>布局</translation>
    </message>
    <message>
        <source>weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>fusion</source>
        <translation>融合</translation>
    </message>
    <message>
        <source>failure</source>
        <translation>运行失败</translation>
    </message>
    <message>
        <source>cause unknown</source>
        <translation>原因不明</translation>
    </message>
    <message>
        <source>No finding</source>
        <translation>未发现故障</translation>
    </message>
    <message>
        <source>Nothing compared</source>
        <translation>未做任何比对</translation>
    </message>
    <message>
        <source>1 finding</source>
        <translation>1 处故障</translation>
    </message>
    <message>
        <source>%1 findings</source>
        <translation>%1 处故障</translation>
    </message>
</context>
</TS>

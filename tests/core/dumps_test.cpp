#include "core/dumps/npy.h"
#include "core/graph/model_file.h"
#include "core/graph/test_data.h"
#include "core/job/inputs.h"
#include "core/tensor/convert.h"
#include "tests/support/examples.h"

#include <QImage>
#include <QTest>

using namespace opscope;

class DumpsTest : public QObject {
    Q_OBJECT

    static std::string npy(const std::string& header, std::string_view elements)
    {
        return "\x93NUMPY" + std::string{1, 0, static_cast<char>(header.size()), 0} + header + std::string(elements);
    }

    Tensor only(const std::filesystem::path& path) const
    {
        return readDump(path, *m_model).samples.at(0).at(0).tensor.read();
    }

    Scratch m_scratch;
    ModelPtr m_model = modelOf("g (float[2,3] x) => (float[2,3] y) { y = Relu (x) }");
    Tensor m_tensor = randomTensor({2, 3}, 1);

private slots:
    void npzKeepsOrderAndTypes()
    {
        const NamedData data{{"z/first", m_tensor},
                             {"half", convert(m_tensor, DType::Float16)},
                             {"flag", Tensor::scalar(true)},
                             {"words", stringTensor({2}, std::array<std::string, 2>{"größe", ""})}};
        const DumpSample entries = readNpz(m_scratch.npz("all.npz", data));
        QCOMPARE(entries.size(), data.size());
        for (const auto& [entry, saved] : std::views::zip(entries, data))
            QVERIFY(entry.name == saved.first && entry.tensor.read() == saved.second.tensor());
    }

    void readsBigEndianFortranOrder()
    {
        const Tensor tensor =
            only(m_scratch.write("f.npy", npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }",
                                              std::string{0, 1, 0, 3, 0, 2, 1, 0})));
        QCOMPARE(toVector<int64_t>(tensor), Shape({1, 2, 3, 256}));
    }

    void refusesPicklesAndShortFiles()
    {
        QVERIFY(failureOf([&] {
                    only(m_scratch.write("o.npy", npy("{'descr': '|O', 'fortran_order': False, 'shape': (), }", "x")));
                }).contains("numpy.savez"));
        QVERIFY(failureOf([&] { only(m_scratch.write("t.pt", "PK")); }).contains("pickle"));
        QVERIFY(failureOf([&] {
                    only(m_scratch.write("s.npy", encodeNpy(m_tensor).substr(0, 130)));
                }).contains("truncated"));
    }

    void readsSafetensors()
    {
        const std::string header = R"({"__metadata__":{},"t":{"dtype":"F32","shape":[2,3],"data_offsets":[0,24]}})";
        QVERIFY(only(m_scratch.write("t.safetensors", packBytes(Tensor::scalar(std::ssize(header))) + header +
                                                          packBytes(m_tensor))) == m_tensor);
    }

    void readsPolygraphy()
    {
        const std::string array = QByteArray::fromStdString(encodeNpy(m_tensor)).toBase64().toStdString();
        const std::string iteration = replaced(
            R"({"outputs": {"y": {"values": {"array": "DATA", "polygraphy_class": "ndarray"}}}})", "DATA", array);
        const auto path = m_scratch.write(
            "p.json", formatted(R"({{"lst": [["onnxrt-1", [{0}, {0}]], ["trt-1", [{0}]]]}})", iteration));
        QVERIFY(failureOf([&] { only(path); }).contains("onnxrt-1, trt-1"));
        QCOMPARE(readDump(path.string() + "#onnxrt", *m_model).samples.size(), 2);
        QVERIFY(only(path.string() + "#trt") == m_tensor);
    }

    void readsVendorsFileNames_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("expected");
        QTest::newRow("Ascend npy") << "Conv2D.layer1_conv.12.7.1700000000000001.output.0.npy" << "layer1_conv 0 2x3 ";
        QTest::newRow("Ascend bin") << "Relu.act.3.1700000000000002.output.1.3_2.float32.NHWC.bin" << "act 1 3x2 NHWC";
        QTest::newRow("msprobe") << "Relu_4.0.1700000000000003.npy" << "Relu_4 0 2x3 ";
        QTest::newRow("MindSpore") << "Add.Default_Add-op1.2.0.1700000000000004.output.0.DefaultFormat.float32.npy"
                                   << "Default_Add-op1 0 2x3 ";
        QTest::newRow("QNN") << "Result_0/_conv_out.raw" << "_conv_out -1 24 ";
        QTest::newRow("RKNN") << "npy/conv_out_rs.npy" << "conv_out_rs -1 2x3 ";
    }

    void readsVendorsFileNames()
    {
        QFETCH(QString, file);
        const Scratch scratch;
        scratch.write(file.toStdString(), file.endsWith(".npy") ? encodeNpy(m_tensor) : packBytes(m_tensor));
        const DumpEntry entry = readDump(scratch / "", *m_model).samples.at(0).at(0);
        QTEST(QString::fromStdString(formatted("{} {} {} {}", entry.name, entry.slot.value_or(-1),
                                               toString(entry.tensor.shape()), entry.format)),
              "expected");
    }

    void testDataFoldersAreSamples()
    {
        Drafts drafts;
        for (const char* sample : {"data/test_data_set_0", "data/test_data_set_1"})
            writeTestData(drafts, m_scratch / sample, "input", {""}, {m_tensor});
        drafts.commit();
        const Inputs inputs = gatherInputs(*m_model, {.inputs = {{m_scratch / "data"}}}, nullptr);
        QCOMPARE(inputs.samples.size(), 2);
        QVERIFY(inputs.samples[1][0].tensor() == m_tensor);
    }

    void inputsAreConvertedOrRefused()
    {
        const auto gather = [&](const Tensor& tensor) {
            return gatherInputs(*m_model, {.inputs = {{m_scratch.npz("in.npz", {{"x", tensor}})}}}, nullptr);
        };
        const Inputs converted = gather(convert(m_tensor, DType::Float64));
        QVERIFY(converted.samples[0][0].tensor() == m_tensor);
        QCOMPARE(converted.notices.at(0), "Input 'x' was converted from float64 to float32.");
        QVERIFY(failureOf([&] {
                    gather(m_tensor.reshaped({3, 2}));
                }).contains("in.npz: input 'x' must be float32 2x3, but this is float32 3x2"));
    }

    void imagesAreResizedAndNormalised()
    {
        QImage image(8, 8, QImage::Format_RGB32);
        image.fill(QColor(255, 0, 51));
        QVERIFY(image.save(QString::fromStdString(m_scratch / "i.png")));
        const Tensor tensor = readImage(m_scratch / "i.png", {.dtype = DType::Float32, .shape = toDims({1, 3, 1, 2})},
                                        {.bgr = true, .mean = {0.2, 0, 0.5}, .deviation = {0.5}});
        QVERIFY(measure(tensor, Tensor::of<float>({1, 3, 1, 2}, {0, 0, 0, 0, 1, 1})).metrics.maxAbs < 1e-6);
    }
};

QTEST_GUILESS_MAIN(DumpsTest)
#include "dumps_test.moc"

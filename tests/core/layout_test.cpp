#include "core/tensor/convert.h"
#include "core/tensor/layout.h"
#include "tests/support/examples.h"

#include <QTest>

using namespace opscope;

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void roundTripsAreTheIdentity()
    {
        using enum Layout;
        for (const Shape& shape : {Shape{2, 19, 3, 5}, {1, 16, 1, 1}, {33, 7, 2, 2}}) {
            const Tensor tensor = randomTensor(shape, 1);
            for (const Layout layout : {Plain, ChannelLast, ChannelFirst, NC1HWC0, FractalZ, FractalNZ}) {
                for (const int64_t block : {4, 16, 32})
                    QVERIFY(fromLayout(toLayout(tensor, layout, block), layout, shape) == tensor);
            }
        }
    }

    void blockedShapesAreTheDocumentedOnes()
    {
        QCOMPARE(storedShape({32, 32, 2, 2}, Layout::FractalZ), Shape({8, 2, 16, 16}));
        QCOMPARE(storedShape({20, 28}, Layout::FractalNZ), Shape({2, 2, 16, 16}));
        QCOMPARE(storedShape({20, 28}, Layout::NC1HWC0), std::nullopt);
    }

    void elementsLieAtTheDocumentedOffsets()
    {
        const Tensor tensor = randomTensor({20, 18, 3, 5}, 2);
        const auto [n, c, h, w] = std::array{17, 17, 2, 3};
        const float element = tensor.values<float>()[((n * 18 + c) * 3 + h) * 5 + w];
        QCOMPARE(toVector<float>(toLayout(tensor, Layout::NC1HWC0))[(((n * 2 + c / 16) * 3 + h) * 5 + w) * 16 + c % 16],
                 element);
        QCOMPARE(
            toVector<float>(toLayout(tensor, Layout::FractalZ))[(((c / 16 * 3 + h) * 5 + w) * 32 + n) * 16 + c % 16],
            element);
        QCOMPARE(toVector<float>(toLayout(tensor, Layout::FractalNZ))[((n * 18 + c) * 16 + h) * 16 + w], element);
    }
};

QTEST_GUILESS_MAIN(LayoutTest)
#include "layout_test.moc"

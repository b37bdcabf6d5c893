// What the interpreter needs to know of an op or an attribute, and MLIR's C API does not tell.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace {

struct Words {
  SmallVector<uint64_t> all;
  unsigned each = 1;

  void add(const APInt &number) {
    each = std::max(number.getNumWords(), 1u);
    APInt extended = number.getBitWidth() ? number.sext(each * 64) : APInt(64, 0);
    all.append(extended.getRawData(), extended.getRawData() + each);
  }

  void add(const APFloat &number) { add(number.bitcastToAPInt()); }

  template <typename Number> void add(const std::complex<Number> &number) {
    add(number.real());
    add(number.imag());
  }

  template <typename Number> bool addElements(ElementsAttr elements) {
    auto numbers = elements.tryGetValues<Number>();
    if (numbers)
      for (auto number : llvm::make_range(numbers->begin(), elements.isSplat() ? numbers->begin() + 1 : numbers->end()))
        add(number);
    return numbers.has_value();
  }

  // Little-endian numbers of whole bytes.
  bool addBytes(ArrayRef<char> bytes, Type type) {
    if (auto complex = dyn_cast<ComplexType>(type))
      type = complex.getElementType();
    if (!type.isIntOrIndexOrFloat())
      return false;
    unsigned size = type.isIndex() ? 8 : llvm::divideCeil(type.getIntOrFloatBitWidth(), 8);
    for (size_t at = 0; size && at + size <= bytes.size(); at += size) {
      APInt number(size * 8, 0);
      llvm::LoadIntFromMemory(number, reinterpret_cast<const uint8_t *>(&bytes[at]), size);
      add(number);
    }
    return true;
  }

  bool add(Attribute attribute) {
    if (auto integer = dyn_cast<IntegerAttr>(attribute))
      return add(integer.getValue()), true;
    if (auto real = dyn_cast<FloatAttr>(attribute))
      return add(real.getValue()), true;
    if (auto array = dyn_cast<DenseArrayAttr>(attribute))
      return addBytes(array.getRawData(), array.getElementType());
    if (auto list = dyn_cast<ArrayAttr>(attribute))
      return !list.empty() && llvm::all_of(list, [&](Attribute it) { return isa<IntegerAttr, FloatAttr>(it) && add(it); });
    if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute)) {
      ShapedType type = resource.getType();
      size_t count = type.getNumElements() * (isa<ComplexType>(type.getElementType()) ? 2 : 1);
      return addBytes(resource.getData(), type.getElementType()) && all.size() == count * each;
    }
    auto elements = dyn_cast<ElementsAttr>(attribute);
    if (!elements)
      return false;
    Type type = elements.getElementType();
    if (auto complex = dyn_cast<ComplexType>(type))
      return isa<FloatType>(complex.getElementType()) ? addElements<std::complex<APFloat>>(elements)
                                                      : addElements<std::complex<APInt>>(elements);
    return isa<FloatType>(type) ? addElements<APFloat>(elements) : type.isIntOrIndex() && addElements<APInt>(elements);
  }
};

} // namespace

// Gives `visit` the bits of an attribute's numbers, and how many words each has. It is not called if there are none.
extern "C" void mlirplay_attribute_words(MlirAttribute attribute,
                                         void (*visit)(const uint64_t *, size_t, size_t, void *), void *data) {
  Words words;
  if (words.add(unwrap(attribute)))
    visit(words.all.data(), words.all.size(), words.each, data);
}

// A named op has no attributes for its maps and iterators. False if the op is not structured.
extern "C" bool mlirplay_structure(MlirOperation op, MlirAttribute *maps, MlirAttribute *iterators) {
  auto structured = dyn_cast<linalg::LinalgOp>(unwrap(op));
  if (!structured)
    return false;
  auto names = llvm::map_to_vector(structured.getIteratorTypesArray(), utils::stringifyIteratorType);
  *maps = wrap(structured.getIndexingMaps());
  *iterators = wrap(Builder(structured->getContext()).getStrArrayAttr(names));
  return true;
}

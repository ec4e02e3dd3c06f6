import { proofOf, rootOf } from '@test/evidence';
import { hashChildren, proofShape } from '../src';

test("the shape gives RFC 6962's proof, for every leaf of every tree up to 34", () => {
  for (let size = 1; size <= 34; size++) {
    const leaves = Array.from({ length: size }, (_, index) => `leaf ${index}`);
    for (let index = 0; index < size; index++) {
      const proof = proofShape(index, size).map((spans) =>
        spans
          .map((span) => rootOf(leaves.slice(span.from, span.from + span.leaves)))
          .reduceRight((right, left) => hashChildren(left, right))
          .toString('base64'),
      );
      expect(proof).toEqual(proofOf(leaves, index));
    }
  }
});

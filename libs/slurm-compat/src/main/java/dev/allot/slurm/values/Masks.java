package dev.allot.slurm.values;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Writes sets of CPUs or GPUs as hexadecimal masks, in which the lowest bit is the first. */
public final class Masks {
  private Masks() {}

  public static BitSet parse(String digits) {
    BigInteger mask = new BigInteger(digits, 16);
    BitSet members = new BitSet();
    IntStream.range(0, mask.bitLength()).filter(mask::testBit).forEach(members::set);
    return members;
  }

  public static String format(BitSet members) {
    byte[] lowestFirst = members.toByteArray();
    byte[] bytes = new byte[lowestFirst.length];
    for (int index = 0; index < bytes.length; index++) {
      bytes[index] = lowestFirst[bytes.length - 1 - index];
    }
    return new BigInteger(1, bytes).toString(16);
  }

  public static BitSet of(IntStream members) {
    return members.collect(BitSet::new, BitSet::set, BitSet::or);
  }
}

package io.octex.files.listing;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Orders names as people do: a run of digits counts as a number, so emb_2 precedes emb_10. */
final class NaturalOrder {
  private static final Pattern TOKEN = Pattern.compile("([0-9]+)|[^0-9]");

  private NaturalOrder() {}

  /** Only equal names compare as equal: leading zeros break ties. */
  static int compare(String left, String right) {
    Matcher leftToken = TOKEN.matcher(left);
    Matcher rightToken = TOKEN.matcher(right);
    while (true) {
      boolean moreLeft = leftToken.find();
      boolean moreRight = rightToken.find();
      if (!moreLeft || !moreRight) {
        return moreLeft == moreRight ? left.compareTo(right) : Boolean.compare(moreLeft, moreRight);
      }
      int order =
          leftToken.group(1) != null && rightToken.group(1) != null
              ? new BigInteger(leftToken.group()).compareTo(new BigInteger(rightToken.group()))
              : leftToken.group().compareTo(rightToken.group());
      if (order != 0) {
        return order;
      }
    }
  }
}

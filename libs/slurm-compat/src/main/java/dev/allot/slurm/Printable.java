package dev.allot.slurm;

/** Keeps users' text from acting on a terminal or forging a row of output. */
public final class Printable {
  private Printable() {}

  /** Replaces control characters, line ends and changes of writing direction with "?". */
  public static String line(String text) {
    int plain = 0;
    while (plain < text.length() && text.charAt(plain) >= ' ' && text.charAt(plain) <= '~') {
      plain++;
    }
    if (plain == text.length()) {
      return text;
    }
    char[] characters = text.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      char next = characters[i];
      if (Character.isISOControl(next)
          || (next >= 0x2028 && next <= 0x202e)
          || (next >= 0x2066 && next <= 0x2069)) {
        characters[i] = '?';
      }
    }
    return new String(characters);
  }
}

package dev.allot.slurm;

/** Makes users' text safe to print, so that it cannot control a terminal or forge a row. */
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

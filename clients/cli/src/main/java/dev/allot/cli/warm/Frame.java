package dev.allot.cli.warm;

import dev.allot.slurm.launch.RawText;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * One message between a command's small program and the warm process: a letter, a length and that
 * many bytes. Texts in it end in a zero byte.
 */
@SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
record Frame(char type, byte[] payload) {
  /** The warm process is ready for the call. A caller that has not heard this may go elsewhere. */
  static final char HELLO = 'H';

  /** The call, as {@link RemoteProcess} reads it. */
  static final char CALL = 'C';

  /**
   * The command begins. It has the letter of a {@link Repeat}, and what to say if it is cut off.
   */
  static final char BEGIN = 'B';

  /** In place of that: the caller is to run the command in a JVM of its own. */
  static final char DIRECTLY = 'D';

  static final char OUTPUT = '1';
  static final char ERROR = '2';

  /** The command has ended with the status in this frame's one byte. */
  static final char EXIT = 'X';

  /** Asks for the next piece of standard input, which is empty at its end. */
  static final char READ_INPUT = 'R';

  /** Asks for a file by its name, up to a number of bytes. */
  static final char READ_FILE = 'F';

  /** Has a file written. Its content follows its name. */
  static final char WRITE_FILE = 'W';

  /**
   * Asks for a user's name, id, group id and group. The answer is empty if there is no such user.
   */
  static final char FIND_USER = 'U';

  /** Has signals caught, which then come as {@link #SIGNAL}. */
  static final char CATCH = 'G';

  /** Asks for standard input without waiting. It comes as {@link #INPUT}. */
  static final char WANT_INPUT = 'I';

  /**
   * Opens a file by a letter for the mode and its name. The answer is its descriptor, mode and
   * time.
   */
  static final char OPEN = 'O';

  /** Asks for the next piece of an open file. */
  static final char NEXT_PIECE = 'N';

  /** Has what follows a descriptor written to it, and has no answer. */
  static final char PUT = 'P';

  /** Sets the terminal raw or back. The answer is its rows and columns. */
  static final char TERMINAL = 'T';

  /** Starts a child: its directory, the count of its words, the words and the variables. */
  static final char START_CHILD = 'E';

  static final char KILL_CHILD = 'K';

  // What the caller sends unasked.
  static final char SIGNAL = 's';
  static final char INPUT = 'i';
  static final char CHILD_ENDED = 'e';
  static final char WRITE_FAILED = 'f';

  /** The answer to a question. */
  static final char DONE = 'd';

  /** The answer if that has failed: errno, and its text. */
  static final char FAILURE = 'x';

  /** Above the largest file that a command reads, and the largest environment. */
  private static final int MAX_BYTES = 32 << 20;

  static Frame read(DataInputStream in) throws IOException {
    char type = (char) in.readUnsignedByte();
    int length = in.readInt();
    if (length < 0 || length > MAX_BYTES) {
      throw new IOException("a frame of " + length + " bytes");
    }
    byte[] payload = new byte[length];
    in.readFully(payload);
    return new Frame(type, payload);
  }

  ByteBuffer encoded() {
    return ByteBuffer.allocate(1 + Integer.BYTES + payload.length)
        .put((byte) type)
        .putInt(payload.length)
        .put(payload)
        .flip();
  }

  List<String> texts() {
    List<String> parts = List.of(RawText.decode(payload).split("\0", -1));
    return parts.subList(0, parts.size() - 1);
  }
}

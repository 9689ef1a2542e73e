package ruins.reused;

import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/**
 * Plays one game after another, and loads the solution's classes anew for each. It declines any game
 * that a JVM of its own might end otherwise. See java.cpp. Java 8 must compile it.
 */
final class ReusedJvm {
    /** The packages whose classes keep nothing from one game to the next. */
    private static final List<String> HARMLESS = Arrays.asList(
        "java.io", "java.lang", "java.lang.invoke", "java.lang.runtime", "java.math",
        "java.text", "java.util", "java.util.function", "java.util.regex", "java.util.stream");
    /** Those among them that may, or that know of the process, begin with one of these. */
    private static final List<String> HARMFUL = Arrays.asList(
        "ClassLoader", "Console", "File", "Module", "Process", "RandomAccess", "Runtime",
        "StackWalker", "Thread", "Timer");

    private static final int MOST_OUTPUT = 1 << 19;
    private static final byte DECLINED = 0;
    private static final byte RETURNED = 1;

    /** What a solution gets for java.lang.System. To use any other member is a LinkageError. */
    public static final class Standard {
        public static InputStream in;
        public static PrintStream out;
        public static PrintStream err;

        public static void arraycopy(Object from, int start, Object to, int place, int length) {
            System.arraycopy(from, start, to, place, length);
        }

        public static long currentTimeMillis() { return System.currentTimeMillis(); }
        public static long nanoTime() { return System.nanoTime(); }
        public static String lineSeparator() { return System.lineSeparator(); }

        public static void exit(int status) {
            run.end(status);
            throw new Error();
        }
    }

    private static final class Run extends ClassLoader {
        final ByteArrayInputStream input;
        final Output output = new Output();
        final Output errors = new Output();
        /** As it was at the end: a real exit runs no `finally` block that might add to it. */
        byte[] printed;
        int status;
        boolean declined;

        Run(ByteArrayInputStream input) {
            super(null);
            this.input = input;
        }

        void play(String mainClass) {
            System.setIn(Standard.in = new BufferedInputStream(input));
            System.setOut(Standard.out = new PrintStream(new BufferedOutputStream(output), true));
            System.setErr(Standard.err = new PrintStream(errors));
            try {
                Method main = loadClass(mainClass).getMethod("main", String[].class);
                if (main.getReturnType() != void.class) return;
                main.setAccessible(true);
                main.invoke(null, (Object) new String[0]);
                end(0);
            } catch (InvocationTargetException thrown) {
                // An Error may be of our making.
                if (thrown.getCause() instanceof Exception) end(1);
            } catch (Throwable unusual) {
                // It has not ended, so it is declined.
            }
        }

        void end(int code) {
            // A stack trace must be shown, and only a JVM of its own gives the true one.
            if (printed != null || declined || errors.kept.toString().contains("\tat ")) return;
            printed = output.kept.toByteArray();
            status = code;
        }

        Error decline() {
            declined = true;
            return new Error();
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals(Standard.class.getName())) return Standard.class;
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            if (isHarmless(name)) return super.loadClass(name, resolve);
            try {
                byte[] code = codeOf(name);
                return defineClass(name, code, 0, code.length);
            } catch (IOException notTheSolutions) {
                throw decline();
            }
        }
    }

    private static final class Output extends OutputStream {
        final ByteArrayOutputStream kept = new ByteArrayOutputStream();

        @Override
        public void write(int value) {
            if (kept.size() == MOST_OUTPUT) throw run.decline();
            kept.write(value);
        }
    }

    private static final Map<String, byte[]> classFiles = new HashMap<>();
    private static Run run;

    private static boolean isHarmless(String name) {
        if (name.equals("java.awt.Point")) return true;
        int dot = name.lastIndexOf('.');
        if (dot < 0 || !HARMLESS.contains(name.substring(0, dot))) return false;
        for (String start : HARMFUL)
            if (name.startsWith(start, dot + 1) && !name.endsWith("Exception")) return false;
        return true;
    }

    /** A class's name as a class file holds it. */
    private static String constant(Class<?> type) {
        return "\1\0" + (char) type.getName().length() + type.getName().replace('.', '/');
    }

    private static byte[] codeOf(String name) throws IOException {
        if (!classFiles.containsKey(name)) {
            File file = new File(System.getProperty("java.class.path"),
                                 name.replace('.', '/') + ".class");
            byte[] code = new byte[(int) file.length()];
            try (DataInputStream stream = new DataInputStream(new FileInputStream(file))) {
                stream.readFully(code);
            }
            String text = new String(code, "ISO-8859-1");
            classFiles.put(name, text.replace(constant(System.class), constant(Standard.class))
                                     .getBytes("ISO-8859-1"));
        }
        return classFiles.get(name);
    }

    /** The argument is the solution's main class. */
    public static void main(String[] arguments) throws IOException {
        InputStream games = new FileInputStream("/dev/fd/4");
        OutputStream replies = new FileOutputStream("/dev/fd/5");
        replies.write(new byte[3]);
        byte[] game = new byte[1 << 12];
        for (int size; (size = games.read(game)) > 0;) {
            run = new Run(new ByteArrayInputStream(game, 0, size));
            run.play(arguments[0]);
            if (run.printed != null) {
                try (OutputStream file = new FileOutputStream("output")) {
                    file.write(run.printed);
                }
            }
            byte ending = run.printed != null ? RETURNED : DECLINED;
            byte readInput = (byte) (run.input.available() < size ? 1 : 0);
            replies.write(new byte[] {ending, (byte) run.status, readInput});
        }
    }
}

/** Prints whether the named class has a main method that every JDK starts. JDK 25 takes more. */
final class MainFinder {
    public static void main(String[] arguments) {
        try {
            Method main = ClassLoader.getSystemClassLoader().loadClass(arguments[0])
                                     .getMethod("main", String[].class);
            System.out.print(Modifier.isStatic(main.getModifiers()));
        } catch (ReflectiveOperationException absent) {
            System.out.print(false);
        }
    }
}

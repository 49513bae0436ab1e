# program_arguments SOURCE [MORE_CLASS_PATH]: prints the `java` arguments, one a line, that run a Java file of this tree.
# The file's `// jars:` comment names the Debian jars that it needs, and its `// options:` comment the VM's options.
program_arguments() {
  local class_path=$CLASSES/${1%/*}${2:+:$2} jar
  for jar in $(sed -n 's,^// jars: ,,p' "$1"); do class_path=$class_path:/usr/share/java/$jar.jar; done
  sed -n 's,^// options: ,,p' "$1" | tr ' ' '\n'
  printf '%s\n' -cp "$class_path" "$(basename "$1" .java)"
}

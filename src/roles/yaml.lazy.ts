// The YAML library, which loads with the first role file or template.
export { Lexer, LineCounter, isNode, parseDocument, stringify } from 'yaml';

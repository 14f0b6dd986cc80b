// The bundler imports a `.yml` file as its text, so the examples that users read are the ones that `init` writes.
declare module '*.yml' {
  const text: string
  export default text
}

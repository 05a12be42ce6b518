const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

function start() {
  const [command, ...args] = vscode.workspace.getConfiguration("akpy").get("server");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "akpy" }));
  client = new LanguageClient("akpy", "akpy", { command, args }, { documentSelector });
  client.start().catch(() => {
    vscode.window.showErrorMessage(
      `Cannot start "${command}". Install akpy with its extra "lsp", or give its path in the setting akpy.server.`,
    );
  });
}

exports.activate = (context) => {
  if (vscode.workspace.isTrusted) start();
  else context.subscriptions.push(vscode.workspace.onDidGrantWorkspaceTrust(start));
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);

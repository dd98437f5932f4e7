"""Lamplighter, for kaggle-environments and for the `lux-ai-2021` command."""

from lamplighter.hosts.kaggle import Agent
from lamplighter.hosts.kit import serve

agent = Agent("lamplighter")  # Kaggle uses the last callable in this file as the agent

if __name__ == "__main__":
    serve(agent)
